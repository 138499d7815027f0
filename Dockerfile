FROM python:3.13-slim AS build
RUN python -m venv /opt/matchwire
WORKDIR /src
COPY pyproject.toml constraints.txt README.md ./
COPY shared shared
COPY services services
COPY cli cli
RUN /opt/matchwire/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.13-slim
RUN groupadd --gid 10001 matchwire \
    && useradd --uid 10001 --gid 10001 --home-dir /var/lib/matchwire matchwire \
    && install -d -o 10001 -g 10001 -m 0750 /var/lib/matchwire
COPY --from=build /opt/matchwire /opt/matchwire
ENV PATH=/opt/matchwire/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    MATCHWIRE_HOST=0.0.0.0 \
    MATCHWIRE_PORT=8000 \
    MATCHWIRE_STATE_DIR=/var/lib/matchwire
# Numeric, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /var/lib/matchwire
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=120s \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['MATCHWIRE_PORT'])); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["matchwire"]
CMD ["--help"]
