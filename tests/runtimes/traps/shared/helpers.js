export function bump(s) { s.n++; }
export function validate(c, out) { if (c.n > 0) out.push('x'); }
export function addCancel(cfg) { cfg.on = { CANCEL: '.bad' }; }
