export const limits = { max: 3 };
export const currentLimits = () => limits;
export const isRaised = () => limits.max > 3;
