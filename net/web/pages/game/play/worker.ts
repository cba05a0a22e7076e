interface TrustedTypes {
  createPolicy(name: string, rules: { createScriptURL: () => string }): { createScriptURL(url: string): string };
}

/**
 * Starts the worker whose timer goes on in a hidden tab. The content security policy lets no string become markup or
 * a script, other than through this one policy of Trusted Types.
 */
export function startPulse(beat: () => void): void {
  const address = "pulse.js";
  const { trustedTypes } = globalThis as { trustedTypes?: TrustedTypes };
  const policy = trustedTypes?.createPolicy("pulse", { createScriptURL: () => address });
  new Worker(policy?.createScriptURL(address) ?? address).onmessage = beat;
}
