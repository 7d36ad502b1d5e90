%YAML:1.0
output_path: "/tmp/output/"
model_type: PINHOLE
image_width: 640
image_height: 480
distortion_parameters:
   k1: -2.7e-01
   k2: -4.0e-02
   p1: 2.0e-03
   p2: -3.0e-04
   k3: 2.4e-01
projection_parameters:
   fx: 5.3e+02
   fy: 5.28e+02
   cx: 3.305e+02
   cy: 2.3625e+02
