// For bundlers: reports to the server what it computes.
import * as np from 'numlane';
import { compute } from './compute.cjs';

fetch(`/report?${new URLSearchParams({ from: location.search.slice(1), result: compute(np) })}`);
