import type { Lesson } from '../shell/lesson.ts';
import { bagging } from './bagging.ts';
import { biasVariance } from './bias-variance.ts';
import { boosting } from './boosting.ts';
import { bundling } from './bundling.ts';
import { decisionTree } from './decision-tree.ts';
import { goss } from './goss.ts';
import { gradientDescent } from './gradient-descent.ts';
import { growth } from './growth.ts';
import { race } from './race.ts';
import { splitFinding } from './split-finding.ts';
import { stacking } from './stacking.ts';
import { targetEncoding } from './target-encoding.ts';
import { voting } from './voting.ts';

export const lessons: readonly Lesson[] = [
  gradientDescent,
  decisionTree,
  biasVariance,
  voting,
  bagging,
  boosting,
  stacking,
  growth,
  splitFinding,
  goss,
  bundling,
  targetEncoding,
  race,
];
