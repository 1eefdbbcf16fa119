# docker build .                       the CPU image
# docker build --target gpu --build-arg GPU=1 .
FROM rust:1.95.0-bookworm AS rust

FROM golang:1.26.8-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends python3-pip && rm -rf /var/lib/apt/lists/*
COPY --from=rust /usr/local/cargo /usr/local/cargo
COPY --from=rust /usr/local/rustup /usr/local/rustup
ENV RUSTUP_HOME=/usr/local/rustup CARGO_HOME=/usr/local/cargo PATH=/usr/local/cargo/bin:$PATH
WORKDIR /src
# The native libraries and the modules change rarely, so they get a layer of their own.
COPY go.mod go.sum Makefile ./
COPY scripts scripts
RUN make native && go mod download
COPY . .
ARG GPU=0
ARG VERSION=development
RUN make build GPU=$GPU VERSION=$VERSION

FROM nvidia/cuda:13.0.1-cudnn-runtime-ubuntu24.04 AS gpu
COPY --from=build /src/bin /opt/regstream
# A new volume takes the owner of the folder that it is mounted on.
RUN install -d -o 10001 -g 10001 /var/cache/regstream /var/lib/regstream
ENV PATH=/opt/regstream:$PATH ORT_DISABLE_TELEMETRY=1 XDG_CACHE_HOME=/var/cache/regstream
USER 10001:10001
ENTRYPOINT ["regstream"]
CMD ["run", "--device", "cuda"]

FROM debian:12.11-slim AS cpu
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates tesseract-ocr && rm -rf /var/lib/apt/lists/*
COPY --from=build /src/bin /opt/regstream
# A new volume takes the owner of the folder that it is mounted on.
RUN install -d -o 10001 -g 10001 /var/cache/regstream /var/lib/regstream
ENV PATH=/opt/regstream:$PATH ORT_DISABLE_TELEMETRY=1 XDG_CACHE_HOME=/var/cache/regstream
USER 10001:10001
ENTRYPOINT ["regstream"]
CMD ["run"]
