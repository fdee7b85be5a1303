import { TabboostError } from '../errors.ts';
import type { Label } from '../table/encoded-data.ts';
import { getDefinedOptions } from '../training/options.ts';
import type { Evaluation } from '../training/types.ts';
import { rejectUnknownOptions, requireInteger } from '../validate-options.ts';

/** The confusion matrix of the rule `score >= threshold`. A ratio with a zero denominator is NaN. */
export interface ThresholdMetrics {
  truePositives: number;
  falsePositives: number;
  trueNegatives: number;
  falseNegatives: number;
  precision: number;
  /** The true positive rate. */
  recall: number;
  falsePositiveRate: number;
}

/** One point per distinct score, by descending threshold, after the point (0, 0) at the threshold Infinity. */
export interface RocCurve {
  thresholds: Float64Array;
  falsePositiveRates: Float64Array;
  truePositiveRates: Float64Array;
}

/** One point per distinct score, by descending threshold. */
export interface PrecisionRecallCurve {
  thresholds: Float64Array;
  precisions: Float64Array;
  recalls: Float64Array;
}

/** A reliability diagram: one point per bin, by ascending probability. */
export interface CalibrationCurve {
  meanProbabilities: Float64Array;
  positiveFractions: Float64Array;
  rowCounts: Uint32Array;
}

export interface CalibrationOptions {
  /** The target bin size is rowCount / bins. Defaults to 20. */
  bins?: number;
  /** A lower bound on the target bin size. Defaults to 10. */
  minBinRows?: number;
}

function validateInputs(labels: ArrayLike<number | boolean>, scores: ArrayLike<number>): void {
  const createError = (message: string): TabboostError => new TabboostError('INVALID_DATA', message);
  for (const [name, array] of Object.entries({ labels, scores })) {
    if (typeof array !== 'object' || !Number.isInteger(array?.length))
      throw createError(`${name} must be an array or a typed array, not ${String(array)}.`);
  }
  if (labels.length !== scores.length)
    throw createError(`labels has ${labels.length} elements, but scores has ${scores.length}.`);
  for (let row = 0; row < labels.length; row++) {
    const label = labels[row];
    if (label !== 0 && label !== 1 && typeof label !== 'boolean')
      throw createError(
        `labels[${row}] must be 0, 1 or a boolean, not the ${typeof label} ${String(label)}.`,
      );
    if (!Number.isFinite(scores[row]))
      throw createError(`scores[${row}] must be a finite number, not ${String(scores[row])}.`);
  }
}

/**
 * Cumulative true and false positive counts at every distinct score of a binary classifier, from which the ROC,
 * precision-recall and calibration curves follow. Rows are unweighted. Construction takes O(n log n) time.
 */
export class ThresholdTable {
  readonly positiveCount: number;
  readonly negativeCount: number;
  /** The distinct scores, in descending order. */
  readonly thresholds: Float64Array;
  /** Per threshold: the number of positive rows with `score >= threshold`. */
  readonly truePositives: Uint32Array;
  /** Per threshold: the number of negative rows with `score >= threshold`. */
  readonly falsePositives: Uint32Array;

  /** `labels` is 1 or true for a positive row, and 0 or false for a negative one. */
  constructor(labels: ArrayLike<number | boolean>, scores: ArrayLike<number>) {
    validateInputs(labels, scores);
    const allScores = Float64Array.from(scores);
    const positives = allScores.filter((_, row) => labels[row]).sort();
    const negatives = allScores.filter((_, row) => !labels[row]).sort();
    const thresholds: number[] = [];
    const truePositives: number[] = [];
    const falsePositives: number[] = [];
    // Merge the two sorted arrays from the highest score down.
    let [positiveEnd, negativeEnd] = [positives.length, negatives.length];
    while (positiveEnd > 0 || negativeEnd > 0) {
      const threshold = Math.max(
        positives[positiveEnd - 1] ?? -Infinity,
        negatives[negativeEnd - 1] ?? -Infinity,
      );
      while (positives[positiveEnd - 1] === threshold) positiveEnd--;
      while (negatives[negativeEnd - 1] === threshold) negativeEnd--;
      thresholds.push(threshold);
      truePositives.push(positives.length - positiveEnd);
      falsePositives.push(negatives.length - negativeEnd);
    }
    this.positiveCount = positives.length;
    this.negativeCount = negatives.length;
    this.thresholds = Float64Array.from(thresholds);
    this.truePositives = Uint32Array.from(truePositives);
    this.falsePositives = Uint32Array.from(falsePositives);
  }

  /**
   * Creates the one-vs-rest table of `positiveClass` from a result of `evaluate` or `crossValidate`. For a binary
   * task it defaults to the second class. Rows without a label or a prediction are skipped.
   */
  static fromEvaluation(evaluation: Evaluation, positiveClass?: Label): ThresholdTable {
    if (evaluation?.task !== 'binary' && evaluation?.task !== 'multiclass') {
      throw new TabboostError(
        'INVALID_DATA',
        `evaluation must be the result of evaluate or crossValidate for a binary or multiclass task, but its task is ${String(evaluation?.task)}.`,
      );
    }
    const { task, classes, actual, predictions } = evaluation;
    const classIndex =
      positiveClass === undefined && task === 'binary' ? 1 : classes.indexOf(positiveClass as Label);
    if (classIndex < 0) {
      throw new TabboostError(
        'INVALID_OPTION',
        `positiveClass must be one of ${JSON.stringify(classes)}, not ${JSON.stringify(positiveClass)}.`,
      );
    }
    const getProbability = (row: number): number => predictions[row * classes.length + classIndex];
    const rows = [...actual.keys()].filter((row) => actual[row] >= 0 && !Number.isNaN(getProbability(row)));
    return new ThresholdTable(
      rows.map((row) => actual[row] === classIndex),
      rows.map(getProbability),
    );
  }

  /** Returns the confusion matrix and rates when every row with `score >= threshold` is predicted positive. */
  getMetrics(threshold: number): ThresholdMetrics {
    if (typeof threshold !== 'number' || Number.isNaN(threshold))
      throw new TabboostError('INVALID_OPTION', `threshold must be a number, not ${String(threshold)}.`);
    const index = this.thresholds.findLastIndex((score) => score >= threshold);
    const truePositives = this.truePositives[index] ?? 0;
    const falsePositives = this.falsePositives[index] ?? 0;
    return {
      truePositives,
      falsePositives,
      trueNegatives: this.negativeCount - falsePositives,
      falseNegatives: this.positiveCount - truePositives,
      precision: truePositives / (truePositives + falsePositives),
      recall: truePositives / this.positiveCount,
      falsePositiveRate: falsePositives / this.negativeCount,
    };
  }

  /** The rates of a class that has no rows are NaN. */
  computeRocCurve(): RocCurve {
    return {
      thresholds: Float64Array.from([Infinity, ...this.thresholds]),
      falsePositiveRates: Float64Array.from(
        [0, ...this.falsePositives],
        (count) => count / this.negativeCount,
      ),
      truePositiveRates: Float64Array.from([0, ...this.truePositives], (count) => count / this.positiveCount),
    };
  }

  /** Recall is NaN if there are no positive rows. */
  computePrecisionRecallCurve(): PrecisionRecallCurve {
    const { thresholds, truePositives, falsePositives } = this;
    return {
      thresholds: thresholds.slice(),
      precisions: Float64Array.from(truePositives, (count, index) => count / (count + falsePositives[index])),
      recalls: Float64Array.from(truePositives, (count) => count / this.positiveCount),
    };
  }

  /**
   * Uses quantile bins, filled from the highest probability down. Equal scores stay in one bin, and a remainder of
   * less than half the target size joins the last bin. The scores must be probabilities.
   */
  computeCalibrationCurve(options?: CalibrationOptions): CalibrationCurve {
    const definedOptions = getDefinedOptions(options);
    rejectUnknownOptions(definedOptions, ['bins', 'minBinRows']);
    const { bins = 20, minBinRows = 10 } = definedOptions;
    requireInteger('bins', bins, 1);
    requireInteger('minBinRows', minBinRows, 1);
    const { thresholds, truePositives, falsePositives } = this;
    const invalidScore = thresholds.find((score) => score < 0 || score > 1);
    if (invalidScore !== undefined) {
      throw new TabboostError(
        'INVALID_DATA',
        `A calibration curve requires scores from 0 to 1, but scores contains ${invalidScore}.`,
      );
    }

    const rowCount = this.positiveCount + this.negativeCount;
    const targetSize = Math.max(minBinRows, rowCount / bins);
    const completedBins: { size: number; scoreSum: number; positiveCount: number }[] = [];
    let bin = { size: 0, scoreSum: 0, positiveCount: 0 };
    let remainingRows = rowCount;
    for (const [index, score] of thresholds.entries()) {
      const tiedPositives = truePositives[index] - (truePositives[index - 1] ?? 0);
      const tiedRows = tiedPositives + falsePositives[index] - (falsePositives[index - 1] ?? 0);
      bin.size += tiedRows;
      bin.scoreSum += score * tiedRows;
      bin.positiveCount += tiedPositives;
      remainingRows -= tiedRows;
      if (remainingRows > 0 && (bin.size < targetSize || remainingRows < targetSize / 2)) continue;
      completedBins.push(bin);
      bin = { size: 0, scoreSum: 0, positiveCount: 0 };
    }
    completedBins.reverse();
    return {
      meanProbabilities: Float64Array.from(completedBins, ({ scoreSum, size }) => scoreSum / size),
      positiveFractions: Float64Array.from(completedBins, ({ positiveCount, size }) => positiveCount / size),
      rowCounts: Uint32Array.from(completedBins, ({ size }) => size),
    };
  }
}
