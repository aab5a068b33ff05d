# usage: gnuplot -c plot.gnuplot CURVES > FILE.svg, where CURVES is from `curves` in figures.jq.
set terminal svg size 900,360 font "sans-serif,13" background "white"
set multiplot layout 1,2
set border 3 linecolor "#888888"
set tics nomirror textcolor "#333333"
set grid ytics linetype 1 linecolor "#e4e4e4"
set xlabel "players, in rooms of 50"
set xrange [0:*]
set xtics 1000
set linetype 1 linecolor "#0072b2" linewidth 2.5 pointtype 7 pointsize 0.6
set linetype 2 linecolor "#777777" linewidth 1.5 pointtype 5 pointsize 0.5
set linetype 3 linecolor "#d55e00" linewidth 2.5 pointtype 9 pointsize 0.7

set title "Server CPU, % of one core"
set yrange [0:105]
set key top left reverse Left
plot for [i = 0:*] ARG1 index i using 1:2 with linespoints linetype i + 1 title columnhead(1)

set title "From an input to its acknowledgement, p99 in ms"
set yrange [0:*]
unset key
plot for [i = 0:*] ARG1 index i using 1:3 with linespoints linetype i + 1 title columnhead(1)
