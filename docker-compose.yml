name: shorthop

x-hardened: &hardened
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  stop_grace_period: 30s

services:
  shorthop:
    <<: *hardened
    build: .
    init: true
    env_file:
      - { path: .env, required: false }
    environment:
      HOST: 0.0.0.0
      PORT: ${PORT:-3000}
      REDIS_URL: redis://redis:6379
    # HOST in .env is the address on this machine: loopback, for a reverse proxy, unless you change it.
    ports: ['${HOST:-127.0.0.1}:${PORT:-3000}:${PORT:-3000}']
    # An import waits here while it is read.
    tmpfs: ['/tmp:size=1g,mode=1777']
    networks: [default, store]
    depends_on:
      redis: { condition: service_healthy }

  redis:
    <<: *hardened
    image: redis:8-alpine
    user: redis
    command: redis-server --appendonly yes --appendfsync ${REDIS_FSYNC:-always} --save '' --maxmemory-policy noeviction
    volumes: ['data:/data']
    networks: [store]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
      # A large file takes a while to load.
      start_period: 10m

networks:
  store: { internal: true }

volumes:
  data:
