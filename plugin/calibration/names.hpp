// The keys and the models that tools and scripts write.
#pragma once

#include <string_view>

namespace gpufilters::calibration {

/// Names with spaces between them, the likeliest first. They match without regard to case or underscores.
using Names = std::string_view;

constexpr Names kMatrixKeys =
    "camera_matrix K M mtx cam_matrix camera_mtx cam_mtx camera_mat cam_mat intrinsic_matrix "
    "intrinsics_matrix camera_intrinsics intrinsics intrinsic matrix";
constexpr Names kFxKeys = "fx fu mu focal_length_x gamma1";
constexpr Names kFyKeys = "fy fv mv focal_length_y gamma2";
constexpr Names kCxKeys = "cx cu u0 ppx principal_point_x optical_center_x";
constexpr Names kCyKeys = "cy cv v0 ppy principal_point_y optical_center_y";
/// These often mean something else, so they are a camera's only beside a distortion.
constexpr Names kVagueKeys = "M matrix mu gamma1";

constexpr Names kDistortionKeys =
    "distortion_coefficients dist_coeffs dist_coeff D dist_coefs dist_coef dist_coefficients "
    "distortion_coeffs distortion_coeff distortion_coefs distortion_parameters distortion_vec "
    "distortion_matrix camera_distortion distortion dist coefficients coeffs";
constexpr Names kPinholeTerms = "k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3 s4 tau_x tau_y";

/// Any value of these that is not listed below is a model that gpuwarp lacks.
constexpr Names kModelKeys =
    "distortion_model fisheye_model model_type Camera.type fisheye is_fisheye use_fisheye";
/// These may also name a product, so only the values that are listed count.
constexpr Names kVagueModelKeys =
    "camera_model model camera_type lens_model lens_type lens distortion_type type";
constexpr Names kFisheyeModels = "equidistant equi fisheye opencv_fisheye kannala_brandt KannalaBrandt8 kb4";
constexpr Names kPinholeModels =
    "plumb_bob rational_polynomial rational radtan radial-tangential brown_conrady opencv full_opencv";
/// Kalibr calls a fisheye's projection a pinhole's too, so these yield.
constexpr Names kProjectionModels = "pinhole perspective rectilinear rectified opencv_pinhole";
constexpr Names kUnstatedModels = " none null ~";
constexpr Names kLackingModels =
    "omni omnidir omnidirectional mei ds double_sphere ucm eucm fov atan scaramuzza equirectangular "
    "radial_division inverse_brown_conrady";

constexpr Names kResolutionKeys = "camera_resolution resolution";
/// For a width and a height, or for both in a list. Those that are not sure may be of something else.
constexpr struct {
  Names first, second;
  bool is_sure;
} kSizeKeys[] = {
    {"image_width img_width", "image_height img_height", true},
    {"width frame_width", "height frame_height", true},
    {kResolutionKeys, "", true},
    {"image_size img_size frame_size calibration_size image_shape img_shape frame_shape camera_res", "",
     true},
    {"cols w", "rows h", false},
    {"DIM dim1 size shape xy", "", false}};

/// Maps that only group some of one camera's keys. `<<` is YAML's merge key.
constexpr Names kParts =
    "<< image frame image_size img_size resolution size intrinsics intrinsic camera_intrinsics camera_matrix "
    "distortion projection_parameters mirror_parameters distortion_parameters distortion_coefficients "
    "dist_coeffs";
/// What may come before or after a name, to tell cameras apart. So may a number, and any text before a dot.
constexpr Names kTags = "left right l r rgb color depth ir cam camera";

}  // namespace gpufilters::calibration
