// Shows brightness as colour: from black through blue, red and yellow to white.
const float4 palette[5] = {{0, 0, 0, 1}, {0, 0, 1, 1}, {1, 0, 0, 1}, {1, 1, 0, 1}, {1, 1, 1, 1}};

float4 shade(Frame frame, int x, int y) {
  float place = 4 * luma(pixel(frame, x, y));
  int below = fmin(place, 3);
  return mix(palette[below], palette[below + 1], place - below);
}
