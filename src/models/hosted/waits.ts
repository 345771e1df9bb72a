export type Headers = Readonly<Record<string, string | string[] | undefined>>;

const UNITS: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400 };
const DURATION_PART = /([\d.]+)(ms|s|m|h|d)/g;

/** Reads seconds, a duration such as "1m30s", a date, or a time in Unix seconds or milliseconds. */
function secondsOf(text: string): number {
  const now = Date.now();
  if (/^[\d.]+$/.test(text)) {
    const number = Number(text);
    return number > 1e12 ? (number - now) / 1000 : number > 1e9 ? number - now / 1000 : number;
  }
  if (text.replace(DURATION_PART, "") !== "") return (Date.parse(text) - now) / 1000;
  return [...text.matchAll(DURATION_PART)].reduce(
    (total, [, count, unit = ""]) => total + Number(count) * (UNITS[unit] ?? 0),
    0,
  );
}

/** A provider says when each of its limits resets, though only one may be spent. */
function resetOfLimits(headers: Headers): number | undefined {
  const limits = Object.keys(headers)
    .filter((name) => /^(x|anthropic)-ratelimit-.*reset/.test(name))
    .map((name) => ({
      seconds: secondsOf(String(headers[name])),
      spent: headers[name.replace("reset", "remaining")] === "0",
    }));
  const spent = limits.filter((limit) => limit.spent).map(({ seconds }) => seconds);
  if (spent.length > 0) return Math.max(...spent);
  return limits.length > 0 ? Math.min(...limits.map(({ seconds }) => seconds)) : undefined;
}

/** The seconds that a server asks us to wait, in whichever way it says so. */
export function waitOf(status: number, headers: Headers, body: string): number | undefined {
  const { "retry-after-ms": milliseconds, "retry-after": after } = headers;
  const stated = (milliseconds && `${milliseconds}ms`) || after || /"retryDelay":\s*"([^"]+)"/.exec(body)?.[1];
  const seconds = stated ? secondsOf(String(stated)) : status === 429 ? resetOfLimits(headers) : undefined;
  return seconds !== undefined && Number.isFinite(seconds) ? Math.max(0, seconds) : undefined;
}
