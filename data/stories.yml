version: "3.1"

# "Yes" and "no" mean something only after an answer. Elsewhere they get utter_default.

stories:
  - story: Yes to the question that the bot offered
    steps:
      - intent: negkb_ask
      - action: action_negkb_answer
      - intent: affirm
      - action: action_negkb_accept

  - story: Yes to an offer after an unclear message
    steps:
      - intent: nlu_fallback
      - action: action_negkb_answer
      - intent: affirm
      - action: action_negkb_accept

  - story: No to an answer
    steps:
      - intent: negkb_ask
      - action: action_negkb_answer
      - intent: deny
      - action: utter_correct_me

  - story: No to the answer to an unclear message
    steps:
      - intent: nlu_fallback
      - action: action_negkb_answer
      - intent: deny
      - action: utter_correct_me
