// Averages a sensor's noise away where the picture stands still, and follows the picture where it moves.
// p0: the change in brightness from which nothing is averaged, such as 0.06. Below half of it, all is noise.
float4 shade(Frame frame, int x, int y) {
  float change = 0;  // Over nine pixels, where noise cancels and movement does not.
  for (int j = -1; j <= 1; ++j)
    for (int i = -1; i <= 1; ++i) change += luma(pixel(frame, x + i, y + j) - feedback(frame, x + i, y + j));
  float movement = clamp(2 * fabs(change / 9) / fmax(frame.p[0], 0.0001) - 1, 0, 1);
  return mix(feedback(frame, x, y), pixel(frame, x, y), mix(0.15, 1, movement));
}
