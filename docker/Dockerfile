# From the project's root: docker build -f docker/Dockerfile -t daybit .

FROM rust:1.95-trixie AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked && mkdir /data

FROM node:22-trixie-slim AS playground
WORKDIR /playground
# The versions are those in src/http/pages/mod.rs, and only the four files that it serves are kept.
RUN npm install --prefix all --ignore-scripts react@18.3.1 react-dom@18.3.1 graphiql@4.1.2 \
 && mkdir served && cd all \
 && cp --parents node_modules/react/umd/react.production.min.js \
      node_modules/react-dom/umd/react-dom.production.min.js \
      node_modules/graphiql/graphiql.min.js node_modules/graphiql/graphiql.min.css \
      node_modules/react/LICENSE node_modules/graphiql/LICENSE ../served

FROM gcr.io/distroless/cc-debian13:nonroot
COPY --from=build /source/target/release/daybit /usr/local/bin/daybit
COPY --from=build --chown=65532:65532 /data /data
COPY --from=playground /playground/served /usr/share/daybit/playground
ENV DAYBIT_LISTEN=0.0.0.0:4000 DAYBIT_PLAYGROUND_ASSETS=/usr/share/daybit/playground
# The embedded store is then /data/daybit-data.
WORKDIR /data
VOLUME /data
USER 65532:65532
EXPOSE 4000
ENTRYPOINT ["daybit"]
