# The channels. Every setting is a key under a channel here, or an environment variable such as
# NEGKB_REST_TOKEN. docs/deployment.md lists them. Keep secrets in the environment.

negkb_bot.channels.rest.RestChannel:

negkb_bot.channels.monitoring.Monitoring:
