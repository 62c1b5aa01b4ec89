import { limits } from './limits.js';

export function setMax(max) { limits.max = max; }
