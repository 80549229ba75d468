# From the repository's root: docker build -f deploy/Dockerfile -t leaderboard .

FROM python:3.13-slim-bookworm AS build
RUN apt-get update \
    && apt-get install -y --no-install-recommends build-essential libmariadb-dev pkg-config
RUN python -m venv /opt/leaderboard
COPY requirements.txt /src/
RUN /opt/leaderboard/bin/pip install --no-cache-dir -r /src/requirements.txt
COPY . /src
RUN /opt/leaderboard/bin/pip install --no-cache-dir --no-deps /src

FROM python:3.13-slim-bookworm
# redis-server is only for a container that runs everything, with no REDIS_URL.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates libmariadb3 redis-server \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 leaderboard \
    && install -d -o leaderboard -m 700 /data
COPY --from=build /opt/leaderboard /opt/leaderboard
ENV PATH=/opt/leaderboard/bin:$PATH LEADERBOARD_DATA_DIR=/data
USER 10001
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["leaderboard"]
CMD ["serve", "--host", "0.0.0.0"]
