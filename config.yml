recipe: default.v1
assistant_id: negkb
language: en

pipeline:
  - name: negkb_bot.tokenizer.EnglishTokenizer
  - name: negkb_bot.classifier.WordClassifier
  - name: FallbackClassifier
    threshold: 0.5
  # Last, because a question that it understands overrules the classifier.
  - name: negkb_bot.nlu.QuestionReader

policies:
  - name: RulePolicy
    core_fallback_action_name: utter_default
  - name: MemoizationPolicy
    max_history: 2
