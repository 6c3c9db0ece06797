#include "model/tensor/Widening.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/tensor/Widening.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tensorscope::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

std::int64_t widenOnTarget(const std::uint16_t* halves, std::int64_t count, float* out)
{
    const hn::ScalableTag<float> floats;
    const hn::RebindToUnsigned<decltype(floats)> words;
    const hn::Rebind<std::uint16_t, decltype(floats)> narrow;
    const auto lanes = std::int64_t(hn::Lanes(floats));
    std::int64_t done = 0;
    for (; done + lanes <= count; done += lanes) {
        const auto bits = hn::ShiftLeft<16>(hn::PromoteTo(words, hn::LoadU(narrow, halves + done)));
        hn::StoreU(hn::BitCast(floats, bits), floats, out + done);
    }
    return done;
}

} // namespace tensorscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorscope {

HWY_EXPORT(widenOnTarget);

std::int64_t widenBFloat16(const std::byte* elements, std::int64_t count, float* out)
{
    return HWY_DYNAMIC_DISPATCH(widenOnTarget)(reinterpret_cast<const std::uint16_t*>(elements), count, out);
}

} // namespace tensorscope
#endif
