# docker compose up                                   general English, on 127.0.0.1:8000
# CORPUS=./texts MODEL=mine docker compose up         a model of the files in that folder
# CORPUS=./texts MODEL=mine docker compose --profile cluster run --rm cluster-builder
#                                                     the same build, on a Dask cluster
# WORDKIN_WRITE_KEYS=secret docker compose --profile write up
#                                                     also a server that takes documents, on 8001

x-builder: &builder
  build: {context: ., target: builder}
  volumes:
    - models:/models
    - shards:/models.shards
    - work:/work # the cluster's blocks, at the same path in every container
    - cache:/cache # compiled kernels, and a prior's download and vectors
    - ${CORPUS:-no-corpus}:/corpus:ro

services:
  builder:
    <<: *builder
    environment:
      CORPUS: ${CORPUS:-}
      MODEL: ${MODEL:-demo}
      BUILD_OPTIONS: ${BUILD_OPTIONS:-}
    entrypoint: [sh, -c]
    command:
      - |
        [ -n "$$CORPUS" ] || exec wordkin demo --no-serve
        exec wordkin build /corpus --name "$$MODEL" $$BUILD_OPTIONS

  api: &api
    build: {context: ., target: server}
    depends_on:
      builder: {condition: service_completed_successfully}
    environment: &api-environment
      WORDKIN_DEFAULT_MODEL: ${MODEL:-demo}
      WORDKIN_WORKERS: ${WORDKIN_WORKERS:-}
      WORDKIN_API_KEYS: ${WORDKIN_API_KEYS:-}
      WORDKIN_API_KEY: ${WORDKIN_API_KEY:-} # a misspelling, passed on so that it is refused
      # The port below is on loopback. If you publish it wider, remove this line and set keys.
      WORDKIN_PUBLIC_DOCUMENTS: "1"
      WORDKIN_CORS_ORIGINS: ${WORDKIN_CORS_ORIGINS:-}
    ports:
      - 127.0.0.1:${WORDKIN_HTTP_PORT:-8000}:8000
    volumes:
      - models:/models:ro
      - checks:/cache # which files have passed their checksums, for a quick restart
    read_only: true
    tmpfs: [/tmp]
    restart: unless-stopped
    stop_grace_period: 70s # longer than WORDKIN_SHUTDOWN_SECONDS

  # `api` only reads the models folder, and has each of this one's writes in its next answer.
  writer:
    <<: *api
    profiles: [write]
    environment:
      <<: *api-environment
      WORDKIN_WRITE_KEYS: ${WORDKIN_WRITE_KEYS:-}
    ports:
      - 127.0.0.1:${WRITER_PORT:-8001}:8000
    volumes:
      - models:/models
      - checks:/cache

  # Dask runs whatever code it is sent, so none of its ports is published.
  scheduler:
    build: {context: ., target: builder}
    profiles: [cluster]
    entrypoint: [dask, scheduler, --port, "8786", --no-dashboard]
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('scheduler', 8786))"]
      interval: 5s

  worker:
    <<: *builder
    profiles: [cluster]
    # Dask's own limit is the host's memory divided by its cores, and it pauses at 80% of a limit.
    entrypoint: [dask, worker, "tcp://scheduler:8786", --nthreads, "1", --no-dashboard]
    command: [--memory-limit, "${DASK_WORKER_MEMORY:-2GB}"]
    depends_on:
      scheduler: {condition: service_healthy}
    deploy:
      replicas: ${DASK_WORKERS:-2}

  cluster-builder:
    <<: *builder
    profiles: [cluster]
    depends_on: [worker]
    command: >-
      build /corpus --name ${MODEL:-demo} --scheduler tcp://scheduler:8786 --work-dir /work
      ${BUILD_OPTIONS:-}

volumes:
  models:
  shards:
  work:
  cache:
  checks:
  no-corpus:
