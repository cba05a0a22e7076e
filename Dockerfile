FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags -s -o /out/bin/ ./cmd/worldserver ./cmd/worldbot && mkdir /out/data /out/tmp

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/bin /bin
COPY --from=build --chown=65532:65532 /out/data /data
COPY --from=build --chown=65532:65532 /out/tmp /tmp
USER 65532:65532
# So the data folder is /data, and "docker exec NAME worldserver admin status" needs no flag.
WORKDIR /
VOLUME /data
# The admin listener stays on the container's loopback.
ENV PATH=/bin TICKHOLD_SERVER__LISTEN=0.0.0.0:7777 TICKHOLD_SERVER__HTTP=0.0.0.0:7780
EXPOSE 7777 7780
HEALTHCHECK CMD ["worldserver", "admin", "status"]
ENTRYPOINT ["worldserver"]
