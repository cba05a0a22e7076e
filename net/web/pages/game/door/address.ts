/** Returns the JWT that the game's site has put after the # of the address, which a browser never sends. */
export function jwtInAddress(): string {
  const values = new URLSearchParams(location.hash.slice(1));
  return values.get("token") ?? values.get("id_token") ?? "";
}

/** Takes it out of the address, so that it is not bookmarked or shared. */
export function takeJwt(): string {
  const jwt = jwtInAddress();
  if (jwt) history.replaceState(null, "", location.pathname + location.search);
  return jwt;
}
