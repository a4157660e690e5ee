// Keeps a game to the harness and to its own machine.

const LOOPBACK = ["http", "https", "ws", "wss"].flatMap((scheme) =>
  ["127.0.0.1", "localhost"].map((host) => `${scheme}://${host}:*`),
);

/** `refused` is told of each place that the game has tried to reach. */
export function cutOff(/** @type {(place: string) => void} */ refused) {
  const policy = document.createElement("meta");
  policy.httpEquiv = "Content-Security-Policy";
  policy.content = `default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: ${LOOPBACK.join(" ")}`;
  document.head.append(policy);
  addEventListener("securitypolicyviolation", (event) => refused(event.blockedURI));
  self.open = () => null;
  // No policy covers it.
  if (!self.RTCPeerConnection) return;
  self.RTCPeerConnection = new Proxy(RTCPeerConnection, {
    construct() {
      refused("a peer by WebRTC");
      throw new DOMException("the network is unreachable", "NetworkError");
    },
  });
}
