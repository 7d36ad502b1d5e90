image_width: 640
image_height: 480
camera_name: vorne-süd
camera_matrix:
  rows: 3
  cols: 3
  data: [530.     ,   0.     , 330.5    ,
           0.     , 528.     , 236.25   ,
           0.     ,   0.     ,   1.     ]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [-0.270000, -0.040000, 0.002000, -0.000300, 0.240000]
projection_matrix:
  rows: 3
  cols: 4
  data: [480, 0, 331, 0, 0, 500, 235, 0, 0, 0, 1, 0]
