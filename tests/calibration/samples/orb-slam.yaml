%YAML:1.0
Camera.type: "PinHole"
Camera1.fx: 530
Camera1.fy: 528
Camera1.cx: 330.5
Camera1.cy: 236.25
Camera1.k1: -0.27
Camera1.k2: -0.04
Camera1.p1: 0.002
Camera1.p2: -0.0003
Camera1.k3: 0.24
Camera2.fx: 600
Camera2.k1: 0.1
Camera.width: 640
Camera.height: 480
Stereo.T_c1_c2: !!opencv-matrix
  rows: 1
  cols: 2
  dt: f
  data:[1, 0]
Viewer.PointSize:2
