recipe: default.v1
assistant_id: negkb
language: en

pipeline:
  - name: negkb_bot.tokenizer.EnglishTokenizer
  - name: CountVectorsFeaturizer
    max_ngram: 2
  - name: CountVectorsFeaturizer
    analyzer: char_wb
    min_ngram: 3
    max_ngram: 4
  - name: LogisticRegressionClassifier
    max_iter: 500
    ranking_length: 3
  - name: FallbackClassifier
    threshold: 0.5
  # Last, because a question that it understands overrules the classifier.
  - name: negkb_bot.nlu.QuestionReader

policies:
  - name: RulePolicy
  - name: MemoizationPolicy
    max_history: 2
