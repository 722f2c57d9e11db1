# Put GLOSSATOR_URL, GLOSSATOR_SECRET_KEY and POSTGRES_PASSWORD into a file .env beside this one.
x-glossator: &glossator
  build: .
  restart: unless-stopped
  environment:
    GLOSSATOR_URL: ${GLOSSATOR_URL:?}
    GLOSSATOR_SECRET_KEY: ${GLOSSATOR_SECRET_KEY:?}
    DATABASE_URL: postgresql://glossator:${POSTGRES_PASSWORD:?}@database/glossator
  volumes:
    - data:/data

services:
  database:
    image: postgres:17
    command: postgres -c max_connections=200
    restart: unless-stopped
    environment:
      POSTGRES_USER: glossator
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U glossator
      interval: 5s
  web:
    <<: *glossator
    command: glossator serve --host 0.0.0.0 --no-worker
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      database: { condition: service_healthy }
    healthcheck:
      test: python -c "import urllib.request; urllib.request.urlopen('http://localhost:8000/health/')"
      interval: 10s
      start_period: 60s
  worker:
    <<: *glossator
    command: glossator worker
    depends_on:
      web: { condition: service_healthy }

volumes:
  data:
  database:
