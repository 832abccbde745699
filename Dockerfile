# The last stage is the server. `builder` adds the demo's text, Dask and Parquet.
FROM python:3.12-slim AS install
ENV PIP_NO_CACHE_DIR=1 PIP_CONSTRAINT=/source/constraints.txt
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY app app
RUN python -m venv /opt/wordkin && /opt/wordkin/bin/pip install ".[segment]"

FROM install AS install-extras
RUN /opt/wordkin/bin/pip install ".[demo,dask,parquet]"

FROM python:3.12-slim AS base
# A new named volume takes the owner of the folder that it is mounted on.
RUN useradd --uid 10001 --create-home wordkin \
    && install -d -o wordkin -g wordkin /models /models.shards /work /cache
ENV PATH=/opt/wordkin/bin:$PATH WORDKIN_MODELS=/models XDG_CACHE_HOME=/cache
USER 10001
WORKDIR /home/wordkin
ENTRYPOINT ["wordkin"]

FROM base AS builder
COPY --from=install-extras /opt/wordkin /opt/wordkin
CMD ["demo", "--no-serve"]

FROM base AS server
COPY --from=install /opt/wordkin /opt/wordkin
ENV WORDKIN_HOST=0.0.0.0 WORDKIN_HTTP_PORT=8000
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=15s \
    CMD ["python", "-c", "import os, urllib.request as r; r.build_opener(r.ProxyHandler({})).open(f'http://127.0.0.1:{os.environ[\"WORDKIN_HTTP_PORT\"]}/ready')"]
CMD ["serve"]
