/**:
  ros__parameters:
    device: /dev/video0
    image_size: [640, 480]
    camera_matrix.data: [530.0, 0.0, 330.5, 0.0, 528.0, 236.25, 0.0, 0.0, 1.0]
    distortion_model: plumb_bob
    distortion_coefficients:
      data: [-0.27, -0.04, 0.002, -0.0003, 0.24]
