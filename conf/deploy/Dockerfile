# From the repository's root: docker build -f conf/deploy/Dockerfile -t troupe .
FROM debian:12-slim AS build
WORKDIR /src
COPY . .
RUN ./dev package

FROM debian:12-slim
COPY --from=build /src/build/troupe_*.deb /tmp/
RUN apt-get update \
 && apt-get install -y --no-install-recommends curl /tmp/troupe_*.deb \
 && rm -rf /var/lib/apt/lists/* /tmp/troupe_*.deb \
 && useradd --uid 10001 --no-create-home troupe \
 && install -d -m 700 -o troupe -g troupe /var/lib/troupe \
 && troupe init /etc/troupe
USER 10001:10001
# Put your own content and settings in /etc/troupe.
ENV TROUPE_CONFIG=/etc/troupe/troupe.ini TROUPE_DATA=/var/lib/troupe
# Listen on every address of the container, both IPv4 and IPv6.
ENV TROUPE_BIND=:: TROUPE_ADMIN_BIND=::
VOLUME /var/lib/troupe
EXPOSE 7700 7700/udp 7701 7702 7703
HEALTHCHECK --interval=5s --timeout=2s CMD ["curl", "-fsS", "http://127.0.0.1:7702/readyz"]
# There is no shell in between, so the node itself gets SIGTERM and drains.
ENTRYPOINT ["troupe"]
CMD ["serve"]
