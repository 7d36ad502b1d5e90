<?xml version="1.0"?>
<opencv_storage>
<calibration_time>"Friday, ten o&apos;clock &#x01;"</calibration_time>
<cameraResolution>
  640 480</cameraResolution>
<!-- flags: +fix_aspect_ratio -->
<distortion_model>"plumb_bob"</distortion_model>
<camera_matrix type_id="opencv-matrix">
  <rows>3</rows>
  <cols>3</cols>
  <dt>d</dt>
  <data>
    530. 0. 3.3050000000000000e+02 0. 528. 2.3625000000000000e+02 0. 0.
    1.</data></camera_matrix>
<distortion_coefficients type_id="opencv-nd-matrix">
  <sizes>
    5</sizes>
  <dt>d</dt>
  <data>
    -0.27000000000000002 -0.040000000000000001 0.002
    -0.00029999999999999997 0.23999999999999999</data></distortion_coefficients>
<views>
  <_><width>9</width>
    <height>6</height></_></views>
</opencv_storage>
