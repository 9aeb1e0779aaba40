use compact_str::CompactString;
use prometheus_client::{
    encoding::{EncodeLabelValue, LabelValueEncoder},
    metrics::{counter::Counter, family::Family},
    registry::Registry,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Key(CompactString);

impl EncodeLabelValue for Key {
    fn encode(&self, encoder: &mut LabelValueEncoder<'_>) -> std::fmt::Result {
        self.0.as_str().encode(encoder)
    }
}

type ByProgramme = Family<[(&'static str, Key); 1], Counter>;

/// What this server has signed and paid, by programme.
#[derive(Default)]
pub struct CheckInMeter {
    check_ins: ByProgramme,
    points: ByProgramme,
}

impl CheckInMeter {
    pub fn register(&self, registry: &mut Registry) {
        registry.register("check_ins", "Days signed or made up", self.check_ins.clone());
        registry.register("points", "Points that they paid", self.points.clone());
    }

    pub(super) fn count(&self, programme: &str, points: i32) {
        let labels = [("programme", Key(programme.into()))];
        self.check_ins.get_or_create(&labels).inc();
        self.points.get_or_create(&labels).inc_by(points.max(0) as u64);
    }
}
