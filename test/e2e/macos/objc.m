// What Apple's runtime and AppKit have and GNUstep lacks. All else in the test is GNUstep's own.
#import <AppKit/AppKit.h>
#include <objc/message.h>

typedef id (*AnyMethod)(id, SEL, long, long, long, long, double, double);

// Integers and doubles travel in separate registers, so one signature can pass on any of ours.
id objc_msgSend(id self, SEL name, long a, long b, long c, long d, double x, double y) {
  return ((AnyMethod)objc_msg_lookup(self, name))(self, name, a, b, c, d, x, y);
}

static NSButton *button;
static NSMenu *menu;
static NSMutableSet *templates;
static NSInteger policy;

static NSArray *describe(NSMenu *shown) {
  NSMutableArray *items = [NSMutableArray array];
  for (NSMenuItem *item in [shown itemArray]) {
    NSRect place = [[shown menuRepresentation] rectOfItemAtIndex:[shown indexOfItem:item]];
    NSPoint middle = [[shown menuRepresentation]
        convertPoint:NSMakePoint(NSMidX(place), NSMidY(place)) toView:nil];
    middle = [[shown window] convertBaseToScreen:middle];
    [items addObject:[NSDictionary dictionaryWithObjectsAndKeys:
        [item isSeparatorItem] ? @"" : [item title], @"label",
        [NSNumber numberWithBool:[item isEnabled]], @"enabled",
        [NSNumber numberWithBool:[item state] == NSOnState], @"checked",
        [NSNumber numberWithBool:[item image] != nil], @"hasPicture",
        [NSNumber numberWithInt:middle.x], @"x",
        [NSNumber numberWithInt:NSHeight([[NSScreen mainScreen] frame]) - middle.y], @"y",
        describe([item submenu]), @"children", nil]];
  }
  return items;
}

// Opens the menu at a press.
@interface ItemButton : NSButton
@end
@implementation ItemButton
- (void)mouseDown:(NSEvent *)press {
  [NSMenu popUpContextMenu:menu withEvent:press forView:self];
}
@end

@implementation NSApplication (StandIn)
- (BOOL)setActivationPolicy:(NSInteger)wanted {
  policy = wanted;
  return YES;
}
@end

@implementation NSImage (StandIn)
- (void)setTemplate:(BOOL)isTemplate {
  if (!templates) templates = [NSMutableSet new];
  if (isTemplate) [templates addObject:self];
}
@end

static BOOL isCovered;

@implementation NSWindow (StandIn)
- (NSUInteger)occlusionState {
  return isCovered ? 0 : 2;
}
@end

// The test asks for an event by making a file with the event's name beside the state's.
static BOOL takeEvent(NSString *name) {
  return unlink([[NSString stringWithFormat:@"%s.%@", getenv("BECKON_TEST_MENU_STATE"), name]
      UTF8String]) == 0;
}

// Carbon's hot keys, for one key at a time.
typedef struct { uint32_t signature, number; } HotKeyId;
static int (*onHotKey)(void *, void *, void *);
static int hotKeyCode = -1, hotKeyModifiers;

void *GetApplicationEventTarget(void) {
  return &onHotKey;
}

int InstallEventHandler(void *target, void *handler, unsigned long count, uint32_t *kinds,
    void *data, void **made) {
  if (target != &onHotKey || count != 1 || kinds[0] != 'keyb' || kinds[1] != 5) return -50;
  onHotKey = handler;
  return 0;
}

int RegisterEventHotKey(uint32_t code, uint32_t modifiers, HotKeyId name, void *target,
    uint32_t options, void **made) {
  if (target != &onHotKey || hotKeyCode >= 0) return -50;
  hotKeyCode = code;
  hotKeyModifiers = modifiers;
  *made = &hotKeyCode;
  return 0;
}

int UnregisterEventHotKey(int *made) {
  *made = -1;
  return 0;
}

@implementation NSStatusItem (StandIn)
- (NSButton *)button {
  return button;
}

- (void)setMenu:(NSMenu *)given {
  menu = [given retain];
}

// Writes what AppKit's own objects hold to the file that the test reads.
- (void)tell:(NSTimer *)timer {
  if (takeEvent(@"front"))
    [[[NSWorkspace sharedWorkspace] notificationCenter]
        postNotificationName:@"NSWorkspaceDidActivateApplicationNotification" object:nil];
  if (takeEvent(@"key")) onHotKey(NULL, NULL, NULL);
  if (takeEvent(@"cover")) {
    isCovered = !isCovered;
    [[NSNotificationCenter defaultCenter]
        postNotificationName:@"NSWindowDidChangeOcclusionStateNotification" object:[button window]];
  }
  NSDictionary *state = [NSDictionary dictionaryWithObjectsAndKeys:
      [button title], @"title",
      [button toolTip] ?: @"", @"tooltip",
      [NSNumber numberWithBool:[templates containsObject:[button image]]], @"isTemplate",
      [NSNumber numberWithInt:[button image] ? [[button image] size].width : 0], @"points",
      [NSNumber numberWithInteger:policy], @"policy",
      [NSNumber numberWithInt:getpid()], @"pid",
      [NSNumber numberWithBool:[[menu window] isVisible]], @"isOpen",
      [NSNumber numberWithInt:hotKeyCode], @"keyCode",
      [NSNumber numberWithInt:hotKeyModifiers], @"keyModifiers",
      describe(menu), @"menu", nil];
  [[NSJSONSerialization dataWithJSONObject:state options:0 error:NULL]
      writeToFile:[NSString stringWithUTF8String:getenv("BECKON_TEST_MENU_STATE")] atomically:YES];
}
@end

// The item is a button in a window at the top of the screen, 200 pixels from its left.
@implementation NSStatusBar (StandIn)
+ (NSStatusBar *)systemStatusBar {
  return [self new];
}

- (NSStatusItem *)statusItemWithLength:(CGFloat)length {
  if (length != -1) return nil;
  NSStatusItem *item = [NSStatusItem new];
  NSRect frame = NSMakeRect(200, NSHeight([[NSScreen mainScreen] frame]) - 28, 64, 28);
  NSWindow *window = [[NSWindow alloc] initWithContentRect:frame
      styleMask:NSBorderlessWindowMask backing:NSBackingStoreBuffered defer:NO];
  button = [[ItemButton alloc] initWithFrame:NSMakeRect(0, 0, 64, 28)];
  [window setContentView:button];
  [window orderFrontRegardless];
  NSTimer *timer = [NSTimer timerWithTimeInterval:0.1 target:item selector:@selector(tell:)
      userInfo:nil repeats:YES];
  [[NSRunLoop currentRunLoop] addTimer:timer forMode:NSDefaultRunLoopMode];
  [[NSRunLoop currentRunLoop] addTimer:timer forMode:NSEventTrackingRunLoopMode];
  return item;
}
@end
