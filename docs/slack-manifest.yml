# The Slack app, for Socket Mode. docs/slack.md has the two changes for the Events API.
display_information:
  name: negkb
  description: Ask what isn't true, and see the evidence.
  background_color: "#4f46e5"
features:
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: negkb
    always_online: true
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - chat:write
      - im:history
      # Only for follow-ups in a thread that don't mention the bot.
      - channels:history
      - groups:history
      - mpim:history
settings:
  socket_mode_enabled: true
  event_subscriptions:
    bot_events:
      - app_mention
      - message.im
      - message.channels
      - message.groups
      - message.mpim
  interactivity:
    is_enabled: true
  org_deploy_enabled: false
  token_rotation_enabled: false
