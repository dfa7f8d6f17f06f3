// What each thing on screen is for, in a line.

export const ABOUT_METRICS: Record<string, string> = {
  precision: "how often a flag is right",
  recall: "the share of positives that are caught",
  specificity: "the share of negatives left alone",
  fpr: "the share of negatives flagged",
  fnr: "the share of positives missed",
  npv: "how often clearing a case is right",
  fdr: "how often a flag is wrong",
  accuracy: "the share of all cases that get the right answer",
  balanced_accuracy: "accuracy, with both classes counting the same",
  f1: "precision and recall in one number",
  f2: "the same, leaning towards recall",
  mcc: "the correlation of answers with labels",
  kappa: "agreement with the labels beyond chance",
  youden: "recall less the false positive rate",
  closest_topleft: "how far the ROC point is from perfect",
  lr_positive: "what a flag multiplies the odds by",
  lr_negative: "what clearing multiplies the odds by",
  lift: "how much better than flagging at random",
  flagged: "how many cases the threshold picks out",
  flagged_share: "the share of cases flagged",
  fp_per_unit: "how many false alarms each one gets, on average",
  cost: "the total cost of the outcomes",
  net_benefit: "catches, less false alarms at the threshold's odds",
};

export const ABOUT_PANELS: Record<string, string> = {
  distributions: "where each class's scores lie",
  roc: "catches against false alarms",
  pr: "how often flags are right as more are caught",
  metrics: "each tile at every threshold",
  cost: "the total at every threshold",
  calibration: "whether the probabilities come true",
  cap: "catches against the share flagged",
  lift: "how much better than flagging at random",
  decision: "net benefit against flagging all or none",
  froc: "catches against false alarms in each image",
  roc_log: "the ROC curve for very rare false alarms",
  det: "misses against false alarms, as in biometrics",
  class_roc: "each class against the rest",
};

export const ABOUT_FIGURES: Record<string, string> = {
  auc: "The area under this curve: the chance that a positive case outranks a negative one. 0.5 is guessing and 1 is perfect. In brackets is its 95% interval.",
  average_precision:
    "Average precision: the mean precision as each positive case is caught. Guessing gives the share of positives, and 1 is perfect.",
  eer: "The equal error rate, where misses and false alarms are equally common in their classes.",
  accuracy_ratio: "The gain over guessing, as a share of a perfect model's.",
  brier_score: "The mean squared error of the probabilities. 0 is perfect.",
};

export const ABOUT_LEGENDS: Record<string, string> = {
  pointwise_band:
    "At any one false positive rate, the true recall is in this band 95 times in 100.",
  simultaneous_band: "The whole true curve is in this band at least 95 times in 100.",
  unreachable: "No model can be in this area, however bad.",
};

export const ABOUT_CELLS: Record<string, string> = {
  tp: "Caught: positive, and flagged.",
  fp: "A false alarm: negative, but flagged.",
  fn: "Missed: positive, but not flagged.",
  tn: "Cleared: negative, and not flagged.",
};

export const ABOUT_CHANCE = "The dashed line is what guessing would give.";
export const ABOUT_FOLDS =
  "Out of fold: each case was scored by a copy of the model that was trained without it.";
