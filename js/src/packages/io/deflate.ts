// fflate builds its tables as it loads, so zip.ts loads this module on first use.
export { Deflate, Inflate } from 'fflate';
