// Marks in green what is sharp, over a gray picture.
// p0: the least sharpness that counts, such as 0.25.
float level(Frame frame, int x, int y) { return luma(pixel(frame, x, y)); }

float4 shade(Frame frame, int x, int y) {
  float here = level(frame, x, y);
  float around =
      level(frame, x - 1, y) + level(frame, x + 1, y) + level(frame, x, y - 1) + level(frame, x, y + 1);
  return fabs(4 * here - around) > frame.p[0] ? rgba(0, 1, 0, 1) : rgba(here, here, here, 1);
}
