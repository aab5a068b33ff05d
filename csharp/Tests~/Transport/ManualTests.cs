using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;

namespace Troupe.Tests
{
    /// <summary>The whole program of docs/client/sdk-unity.md, built with that page's commands.</summary>
    internal static class ManualTests
    {
        private static readonly Lazy<string[]> Command = new Lazy<string[]>(Build);

        [Test(IsSlow = true)]
        public static void ItsProgramPlaysThroughADrainAndAKill()
        {
            string[] command = Command.Value;
            using (var cluster = Cluster.Start(1)) Play(cluster, command, "tcp", "ws");
        }

        // The program sets no certificates, so this goes through the system's list of authorities.
        [Test(IsSlow = true)]
        public static void ItsProgramPlaysThroughADrainAndAKillEncrypted()
        {
            Runner.SkipWithoutTls();
            string[] command = Command.Value;
            using (var cluster = Cluster.StartWithTls(1, "--advertise", "localhost"))
            {
                string store = Runner.IsMono ? $"XDG_CONFIG_HOME={cluster.Data}" : $"SSL_CERT_FILE={cluster.Authority.PemFile}";
                if (Runner.IsMono) Child.Run("env", store, "cert-sync", "--user", cluster.Authority.PemFile);
                Play(cluster, command.Prepend(store).ToArray(), "tls", "wss", "udp");
            }
        }

        private static void Play(Cluster cluster, string[] command, params string[] schemes)
        {
            Dictionary<string, Child> players = schemes.ToDictionary(scheme => scheme, scheme =>
            {
                string url = cluster[0].Url(scheme).Replace("127.0.0.1", "localhost");
                return cluster.Own(new Child("env", command.Append(url).Append(scheme).ToArray()));
            });
            AwaitHits(players, cluster[0]);

            cluster.Add();
            cluster.Drain(cluster[0]);
            AwaitHits(players, cluster[1]);

            cluster[0].Kill();
            cluster.Restart(0);
            cluster[1].Kill();
            AwaitHits(players, cluster[0]);

            foreach (Child player in players.Values)
            {
                player.CloseInput();
                Check.Equal(0, player.Wait());
                Check.Equal(2, Regex.Matches(player.Output, "^Resuming", RegexOptions.Multiline).Count);
            }
        }

        /// <summary>Waits until each player hits a monster again, with the room and its gateway on this node.</summary>
        private static void AwaitHits(Dictionary<string, Child> players, Node node)
        {
            Dictionary<string, int> seen = players.ToDictionary(pair => pair.Key, pair => pair.Value.Output.Length);
            foreach (string scheme in players.Keys)
            {
                Child player = players[scheme];
                string hit = $"(room on {node.Name}, gateway {node.Name}, UDP {scheme == "udp"})";
                Check.Eventually($"{scheme} hits {hit}", () => player.HasExited || player.Output.Substring(seen[scheme]).Contains(hit));
                Check.That(!player.HasExited, $"{scheme} still plays: {player.Output}{player.Errors}");
            }
        }

        /// <summary>Returns the words that start the program.</summary>
        private static string[] Build()
        {
            string manual = File.ReadAllText(Path.Combine(Child.Source, "docs/client/sdk-unity.md"));
            string program = BlockOf(manual, "csharp", "static void Main");
            Check.That(program.Count(letter => letter == '\n') < 60, "the program has under 60 lines");

            string folder = Path.Combine(AppDomain.CurrentDomain.BaseDirectory, "manual"), sdk = Path.Combine(Child.Source, "csharp");
            if (Directory.Exists(folder)) Directory.Delete(folder, true);
            Directory.CreateDirectory(folder);
            File.WriteAllText(Path.Combine(folder, "Hunter.cs"), program);

            // The package goes into a cache of its own, since an older build has the same version.
            const string Prelude = "cd \"$1\"; sdk=$2; export RestorePackagesPath=$1/cache; dotnet() { \"$sdk/Tools~/dotnet\" \"$@\"; }\n";
            string commands = BlockOf(manual, "sh", Runner.IsMono ? "mcs " : "dotnet new");
            if (!Runner.IsMono) commands = BlockOf(manual, "sh", "dotnet pack") + commands;

            // The SDK is compiled ahead of time already, next to the tests.
            if (!Runner.HasTls) commands = "mcs -r:../Troupe.dll Hunter.cs; mono --aot=full Hunter.exe";
            File.WriteAllText(Path.Combine(folder, "build.sh"), Prelude + commands);
            Child.Run("bash", "-eu", Path.Combine(folder, "build.sh"), folder, sdk);

            return Runner.IsMono
                ? new[] { "mono", Runner.HasTls ? "--debug" : "--full-aot", Path.Combine(folder, "Hunter.exe") }
                : new[] { Path.Combine(sdk, "Tools~/dotnet"), Path.Combine(folder, "hunter/out/hunter.dll") };
        }

        private static string BlockOf(string manual, string language, string part) =>
            Regex.Matches(manual, $"```{language}\n(.*?)```", RegexOptions.Singleline).Cast<Match>()
                .Select(block => block.Groups[1].Value).Single(text => text.Contains(part));
    }
}
