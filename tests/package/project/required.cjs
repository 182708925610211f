const np = require('numlane');
const { compute } = require('./compute.cjs');

np.save('array', [1, 2]);
console.log(compute(np), np.load('array.npy').sum());
