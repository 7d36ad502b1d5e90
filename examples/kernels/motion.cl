// Paints red whatever has changed since the last frame.
// p0: the least change in brightness that counts, such as 0.1.
float4 shade(Frame frame, int x, int y) {
  float4 now = pixel(frame, x, y);
  float change = fabs(luma(now) - luma(previous(frame, x, y)));
  return change > frame.p[0] ? rgba(1, 0, 0, 1) : now;
}
