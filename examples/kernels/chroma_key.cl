// Makes a green screen clear, and takes its spill off what stays. The output's format needs alpha.
// p0: how much greener than red and blue a pixel must be to vanish, such as 0.3. It fades over the 0.1 below.
float4 shade(Frame frame, int x, int y) {
  float4 color = pixel(frame, x, y);
  float others = fmax(color.x, color.z);
  float kept = clamp((frame.p[0] - (color.y - others)) * 10, 0, 1);
  return rgba(color.x, fmin(color.y, others), color.z, color.w * kept);
}
