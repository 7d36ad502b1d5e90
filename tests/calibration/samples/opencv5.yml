%YAML 1.2
---
cameraResolution: [ 640, 480 ]
fisheye_model: false
cameraMatrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 530., 0., 330.5, 0., 528., 236.25, 0., 0., 1. ]
dist_coeffs: !!opencv-nd-matrix
   sizes: [ 5 ]
   dt: d
   data: [ -0.27000000000000002, -0.040000000000000001, 0.002,
       -0.00029999999999999997, 0.23999999999999999 ]
