// Times one case in one library and mode, in a process of its own. run.mjs starts it.
import { measure } from './prepare.mjs';

const job = JSON.parse(process.argv[2]);
const benchCase = (await import(`./cases/${job.family}.mjs`)).default[job.name];
const usesNumlane = job.library === 'loop' || benchCase.variants?.includes(job.library);
const library = await import(usesNumlane ? 'numlane' : job.library);
console.log(JSON.stringify(measure(benchCase, library, job)));
