// Uses all three entries: the two of bundled.js, and a trainer element.
import 'tabboost/elements';
import './bundled.js';

const trainer = Object.assign(document.createElement('tabboost-trainer'), {
  src: 'iris.csv',
  target: 'species',
  autostart: true,
});
globalThis.elementClasses = new Promise((resolve, reject) => {
  trainer.addEventListener('tabboost-trained', ({ detail }) => resolve(detail.model.classes));
  trainer.addEventListener('tabboost-error', ({ detail }) => reject(detail));
});
document.documentElement.append(trainer);
