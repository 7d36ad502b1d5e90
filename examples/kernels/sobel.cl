// Shows how steeply the brightness changes.
const float across[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};

float4 shade(Frame frame, int x, int y) {
  float dx = 0, dy = 0;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      float level = luma(pixel(frame, x + column - 1, y + row - 1));
      dx += level * across[row][column];
      dy += level * across[column][row];
    }
  }
  float slope = sqrt(dx * dx + dy * dy);
  return rgba(slope, slope, slope, 1);
}
