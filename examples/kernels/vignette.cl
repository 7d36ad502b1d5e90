// Darkens the picture toward its corners.
// p0: how much of their light the corners lose, from 0 to 1.
float4 shade(Frame frame, int x, int y) {
  float u = (x + 0.5) * (2.0 / frame.width) - 1;
  float v = (y + 0.5) * (2.0 / frame.height) - 1;
  float light = 1 - frame.p[0] * (u * u + v * v) / 2;
  return pixel(frame, x, y) * rgba(light, light, light, 1);
}
