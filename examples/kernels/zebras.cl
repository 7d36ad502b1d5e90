// Draws crawling stripes over what is too bright, as a camera's viewfinder does.
// p0: the brightness from which they show, such as 0.9.
float4 shade(Frame frame, int x, int y) {
  float4 color = pixel(frame, x, y);
  bool is_on_stripe = (x + y + frame.index) % 16 < 8;
  return luma(color) >= frame.p[0] && is_on_stripe ? rgba(0, 0, 0, color.w) : color;
}
