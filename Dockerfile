FROM python:3.13-slim AS build
WORKDIR /source
RUN python -m venv /opt/bot
COPY requirements.txt ./
RUN /opt/bot/bin/pip install --no-cache-dir --require-hashes --only-binary :all: -r requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY blackjack blackjack
COPY storage storage
RUN /opt/bot/bin/pip install --no-cache-dir --no-deps .

FROM python:3.13-slim
RUN useradd --uid 10001 --create-home bot && install -d -o bot -g bot /app/data
COPY --from=build /opt/bot /opt/bot
ENV PATH="/opt/bot/bin:$PATH" PYTHONUNBUFFERED=1 BLACKJACK_MONITOR_PORT=8080
USER 10001
WORKDIR /app
VOLUME /app/data
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8080/health')"]
ENTRYPOINT ["blackjack-bot"]
CMD ["run"]
