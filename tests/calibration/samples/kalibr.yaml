cam0:
  T_cam_imu:
  - [0.0, 1.0, 0.0, 0.06]
  - [-1.0, 0.0, 0.0, -0.02]
  camera_model: pinhole
  distortion_coeffs: [-0.27, -0.04, 0.002, -0.0003, 0.24]
  distortion_model: radtan
  intrinsics: [530, 528, 330.5, 236.25] #fu, fv, cu, cv
  resolution: [640, 480]
cam1:
  camera_model: omni
  intrinsics: [1.5, 900, 900, 320, 240]
