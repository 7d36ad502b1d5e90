%YAML:1.0
---
calibration_time: "Friday, ten o\'clock // \"sharp\""
image_width: 640
image_height: 480
# flags: +fix_aspect_ratio
flags: 2
fisheye_model: 0
camera_matrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 530., 0., 3.3050000000000000e+02, 0., 528.,
       2.3625000000000000e+02, 0., 0., 1. ]
distortion_coefficients: !!opencv-matrix
   rows: 5
   cols: 1
   dt: d
   data: [ -2.7000000000000002e-01, -4.0000000000000001e-02,
       2.0000000000000000e-03, -2.9999999999999997e-04,
       2.3999999999999999e-01 ]
errors: [ .Nan, -.Inf ]
views:
   - { index:1, name:"a, b: c", corner:[ 1, 2 ], size:{ width:9, height:6 } }
...
---
appended: 1
