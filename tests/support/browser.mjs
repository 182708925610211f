import { chromium } from 'playwright-core';
import { findChromium } from '../../js/scripts/environments.ts';

/** Forbids eval. */
export const CONTENT_SECURITY_POLICY = "script-src 'self' 'wasm-unsafe-eval'";

export const launchChromium = () => chromium.launch({ executablePath: findChromium() });
